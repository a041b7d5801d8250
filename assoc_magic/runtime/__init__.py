"""How work runs: compiled or not, on threads, with progress and cancelling."""
