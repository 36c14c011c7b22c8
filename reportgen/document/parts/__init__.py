"""Tables, figures and explanations that several sections share."""
