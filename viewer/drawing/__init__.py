"""What every picture is made of: quads, textures and letters. It needs numpy alone."""
