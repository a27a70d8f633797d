"""Runs players in processes of their own, under limits of time, memory and output."""
