"""The pipeline that generates the sprites and the Spine exports."""
