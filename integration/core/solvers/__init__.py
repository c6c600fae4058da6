"""The numerical solvers of a fit: IPFP's sweeps, and the Newton steps that finish where sweeps converge slowly."""
