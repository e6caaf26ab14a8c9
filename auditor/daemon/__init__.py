"""Runs `auditor serve` and `auditor worker`: reloads, schedules, delivers and sweeps."""
