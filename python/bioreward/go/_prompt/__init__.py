"""What the model is shown. Nothing here reads gold."""
