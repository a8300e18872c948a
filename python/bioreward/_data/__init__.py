"""Reading rows, wherever they are kept, and turning them into examples."""
