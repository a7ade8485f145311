# Part of check-windows: the window.

export WAVEWRIGHT_HOME=$work_in_wine\\home
mkdir home alone
game_setting="\"game\": {\"command\": \"'${game//\\/\\\\}' hang editor\", \"patience\": 600}"
echo "{\"typed_paths\": true, \"hides_expert\": true, $game_setting}" >home/preferences.json

shows() { xdotool search --onlyvisible "$@" >/dev/null; }

# As Explorer does, `start` gives a console program a console of its own.
double_click() { timeout 60 wine start "$@" >/dev/null 2>&1; }

# open_alone [PROJECT], filling the screen.
open_alone() {
    double_click 'alone\Copy.exe' "$@"
    WINDOW=$(timeout 120 xdotool search --sync --onlyvisible --name ' - Wavewright')
    EDITOR_PID=$(xdotool getwindowpid "$WINDOW")
    xdotool windowmove "$WINDOW" 0 0 windowsize "$WINDOW" 1280 720 windowfocus "$WINDOW"
    # Under Wine it is never quite idle, so `settle` would not return.
    sleep 5
}

expect() { python3 -c "import json; level = json.load(open('$1'))['levels'][0]; assert $2"; }

echo "A double-click leaves a console window beside another program, and none beside a copy of ours"
double_click game.exe straggle
wait_for shows --class conhost.exe
kill "$(running "$stragglers")"
wait_for fails shows --class conhost.exe
cp wavewright.exe alone/Copy.exe
open_alone preset:classic
fails shows --class conhost.exe
shoot "$root/target/windows.png"

echo "The editor's game has no console window, and ends when the editor is killed"
click 134 301
press ctrl+a
enter 4321
wait_for grep -rqs 4321 home/recovery
click 44 431
click 40 171
click 54 405
click 68 587
wait_for is_running "$stragglers"
fails shows --class conhost.exe
kill -9 "$EDITOR_PID"
wait_for fails is_running 'game\.exe'
wait_for fails shows --name ' - Wavewright'

echo "Recover, save, save over that, export and quit"
open_alone
click 440 380
press ctrl+s
enter 'recovered'
wait_for test -s recovered.json
expect recovered.json "level['gold'] == 4321"
click 134 301
press ctrl+a
enter 5432
press ctrl+s
wait_for grep -q 5432 recovered.json
press ctrl+e
enter exported.json
wait_for test -s exported.json
expect exported.json "level['waves'][0]['spawns']"
xdotool key ctrl+q
wait_for fails is_running 'Copy\.exe'
[ -z "$(ls home/recovery)" ]

echo "A playtest's folder plays by a double-click, and keeps the run"
ours 0 playtest preset:classic --level three --out testers
double_click 'testers\Play.exe'
WINDOW=$(timeout 120 xdotool search --sync --onlyvisible --name Wavewright)
xdotool windowmove "$WINDOW" 0 0 windowsize "$WINDOW" 1280 720 windowfocus "$WINDOW"
sleep 5
fails shows --class conhost.exe
press Return
click 225 283
wait_for grep -rqs '"tower"' testers/runs
kill -9 "$(xdotool getwindowpid "$WINDOW")"
wait_for fails is_running 'Play\.exe'

echo "With no console, a message box says why the editor cannot open"
double_click 'alone\Copy.exe' missing.json
wait_for shows --name '^Wavewright$'
