"""Reading and printing the kinds of syntax that several formats share."""
