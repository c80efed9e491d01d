"""From a message to calls: recognise spans, constrain the model, resolve its answer."""
