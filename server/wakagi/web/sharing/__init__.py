"""Links, copies, deletion, and leaving a shared computer."""
