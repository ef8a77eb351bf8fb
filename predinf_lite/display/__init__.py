"""Pictures, the slider and the exercise check. No solver imports these."""
