"""The numerical work of a fit: projections, sweeps, and the steps that finish what sweeps would crawl through."""
