"""NET, the format of Hugin, which SamIam and UnBBayes use too."""
