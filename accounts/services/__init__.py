"""What can be done with accounts. Each function takes the acting user and checks their permission."""
