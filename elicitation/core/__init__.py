"""Operations, special cases and questions, after Reid, Parnell and Morlan. No Django."""
