"""Turns live answers that went badly into must-pass rows for a hold-out."""
