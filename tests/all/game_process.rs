//! Starting, talking to and stopping the designer's game.
