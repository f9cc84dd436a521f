"""The accurate model's pretrained encoder, and the small network that reads its output."""
