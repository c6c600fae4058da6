"""What every REST endpoint shares: JSON in and out, errors, fields, pages of results, retries and the schema."""
