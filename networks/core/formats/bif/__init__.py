"""BIF, the Bayesian Interchange Format of JavaBayes, bnlearn, pgmpy and aGrUM."""
