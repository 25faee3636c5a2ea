"""Train and score IOT-Match's stages two and three."""
