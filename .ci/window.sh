# Drives the real editor on a virtual screen. Source it from a script that has set $WAVEWRIGHT to the program.

# start_screen WIDTH HEIGHT. The screen and a scratch folder, $SCRATCH, last until the script ends.
start_screen() {
    SCRATCH=$(mktemp -d)
    Xvfb -displayfd 5 -screen 0 "$1x$2x24" -nolisten tcp -noreset 5>"$SCRATCH/display" 2>/dev/null &
    SCREEN_PID=$!
    trap 'kill ${EDITOR_PID:-} $SCREEN_PID 2>/dev/null; rm -rf "$SCRATCH"' EXIT
    wait_for test -s "$SCRATCH/display"
    DISPLAY=:$(cat "$SCRATCH/display")
    export DISPLAY WAVEWRIGHT_HOME=$SCRATCH/home WINIT_X11_SCALE_FACTOR=1
    unset WAYLAND_DISPLAY
    mkdir "$WAVEWRIGHT_HOME"
    echo '{"typed_paths": true, "appearance": "dark"}' >"$WAVEWRIGHT_HOME/preferences.json"
}

# open_editor [PROJECT], filling the screen.
open_editor() {
    "$WAVEWRIGHT" "$@" &
    EDITOR_PID=$!
    WINDOW=$(timeout 60 xdotool search --sync --onlyvisible --name Wavewright)
    # shellcheck disable=SC2046
    xdotool windowmove "$WINDOW" 0 0 windowsize "$WINDOW" $(xdotool getdisplaygeometry) windowfocus "$WINDOW"
    settle
}

kill_editor() {
    kill -9 "$EDITOR_PID"
    wait "$EDITOR_PID" 2>/dev/null || true
}

wait_for() {
    for _ in $(seq 1200); do
        "$@" && return
        sleep 0.1
    done
    echo "gave up waiting for: $*" >&2
    return 1
}

cpu_ticks() { awk '{print $14 + $15}' "/proc/$EDITOR_PID/stat"; }

is_idle() {
    local before
    before=$(cpu_ticks)
    sleep 0.35
    [ "$(cpu_ticks)" = "$before" ]
}

# Waits until the editor uses no CPU, so it also fails on a window that repaints with nothing to show.
settle() { wait_for is_idle; }

click() { xdotool mousemove "$1" "$2" sleep 0.25 mousedown "${3:-1}" sleep 0.1 mouseup "${3:-1}" sleep 0.4; }

# drag X Y X Y...
drag() {
    xdotool mousemove "$1" "$2" sleep 0.3 mousedown 1 sleep 0.3
    shift 2
    while [ $# -gt 0 ]; do
        xdotool mousemove "$1" "$2" sleep 0.25
        shift 2
    done
    xdotool mouseup 1 sleep 0.3
}

press() { xdotool key "$1" sleep 0.7; }

enter() { sleep 1.5 && xdotool type -- "$1" && sleep 0.4 && press Return; }

shoot() { import -window root "$1"; }
