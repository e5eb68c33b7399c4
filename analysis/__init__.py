"""All that judges observations: estimates, GEE, FDR, the gate, reports."""
