"""The findings inbox, and the parts of other pages that show findings and rules."""
