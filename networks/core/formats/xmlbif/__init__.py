"""XMLBIF, the XML form of BIF, which JavaBayes, Weka, aGrUM and pgmpy use."""
