format: jb-book
root: book/welcome
parts:
  - caption: Prediction and compression
    numbered: 1
    chapters:
      - file: book/prediction/01-information
      - file: book/prediction/02-predictive-information
      - file: book/prediction/03-bottleneck
      - file: book/prediction/04-phase-transitions
  - caption: Appendices
    chapters:
      - file: book/appendices/notation
      - file: book/appendices/bibliography
