# Part of check-windows: --game. Each copy of the game starts a straggler, which only we can end.

simulate=(simulate preset:classic --level three --game-seeds 1 --json)

# judges COMMAND [FLAG...]
judges() {
    rm -f arguments.txt
    ours 0 "${simulate[@]}" --game "$@"
    python3 -c "import json; assert {own['measured'] for own in json.load(open('out.txt'))['levels'][0]['waves']} == {1}"
    wait_for fails is_running "$stragglers"
}

echo "A game whose path has spaces and an apostrophe, in either quotes or none"
judges "\"$game\" answer O'Neil \"C:\\two words\\\""
printf '%s\n' answer "O'Neil" "C:\\two words\\" | cmp - arguments.txt
judges "'$game' answer 'it's here'"
printf '%s\n' answer "it's here" | cmp - arguments.txt
judges "$game"

echo "Over the socket, and through a batch file"
judges '.\game.exe' --game-socket
printf '%s\r\n' '@echo off' 'game.exe answer launched' >launch.bat
judges '.\launch.bat'
grep -qx launched arguments.txt

echo "A crash is seen at once, though the game's child lives on"
ours 2 "${simulate[@]}" --game '.\game.exe crash'
grep -q 'stopped before it answered (exit code: 3).*out of cheese' err.txt
wait_for fails is_running "$stragglers"

echo "A game that hangs is ended with its child, and so is one whose Wavewright is killed"
ours 2 "${simulate[@]}" --game '.\game.exe hang' --game-timeout 2
grep -q 'gave no answer in 2 s' err.txt
wait_for fails is_running 'game\.exe'
wine wavewright.exe "${simulate[@]}" --game '.\game.exe hang' --game-timeout 600 &
wait_for is_running "$stragglers"
kill -9 $!
wait $! 2>/dev/null || true
wait_for fails is_running 'game\.exe'
