"""Make a problem: sources, audio, mixing matrices, noise, codecs and awkward conditions."""
