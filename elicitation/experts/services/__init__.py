"""Saving an expert's answers, reading them from spreadsheets, and telling the expert what they imply."""
