"""Signal processing that every task may use: the STFT, filtering, alignment of recorders, and SIR."""
