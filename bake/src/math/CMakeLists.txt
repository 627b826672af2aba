# Headers alone.
