"""Signal processing that every task may use: the STFT, alignment of recorders, and SIR."""
