"""The contract that every task keeps, and the list of them."""
