"""Numbers, units, dates and degrees: how they are read, and what follows from them."""
