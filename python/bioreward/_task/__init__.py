"""What every task is built from."""
