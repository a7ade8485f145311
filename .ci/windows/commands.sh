# Part of check-windows: the commands, and the files that they write.

echo "It needs only DLLs that come with Windows 10"
system_dlls='advapi32|api-ms-win-core-.*|bcryptprimitives|combase|dwmapi|dwrite|gdi32|imm32|kernel32|msvcrt|ntdll|ole32'
system_dlls+='|oleaut32|opengl32|propsys|rpcrt4|shell32|shlwapi|uiautomationcore|user32|userenv|uxtheme|ws2_32'
x86_64-w64-mingw32-objdump -p wavewright.exe | sed -n 's/.*DLL Name: //p' >dlls.txt
grep -qix kernel32.dll dlls.txt
fails grep -viEx "($system_dlls)\.dll" dlls.txt

echo "cmd waits for a command, and gets its output and status"
printf '%s\r\n' '@echo off' 'wavewright %*' 'echo status %errorlevel%' 'exit /b 0' >run.bat
in_cmd() { exits 0 wine cmd /c run.bat "${@:2}" && tail -1 out.txt | grep -q "^status $1"; }
in_cmd 0 generate preset:classic --json
grep -q '"verdict"' out.txt
in_cmd 1 map preset:classic --level three --size 5x5 --road 24..25 --roads 3 --out none.json
in_cmd 2 check missing.json
grep -q 'missing.json: cannot be read' err.txt

echo "A file is replaced whole, and only by its own kind"
mkdir saves
ours 0 generate preset:classic --out "$work_in_wine\\saves\\game.json" --export 'saves\waves.json'
cp -r saves before
ours 2 export preset:classic --out 'saves\game.json'
grep -q -- --force err.txt
ours 2 export saves/game.json --out 'SAVES\Game.JSON' --force
grep -q 'would replace the project' err.txt
ours 2 generate preset:classic --out 'saves\new.json' --export 'saves\NEW.json'
diff -r before saves

echo "A file that another program holds stops all of a command's files, unless it is soon let go"
wine hold.exe 'saves\waves.json' >held.txt &
holder=$!
wait_for test -s held.txt
again=(generate 'saves\game.json' --seed 5 --out 'saves\game.json' --export 'saves\waves.json')
ours 2 "${again[@]}"
grep -qF 'saves\waves.json: cannot be written: another program has it open' err.txt
diff -r before saves
ours 0 "${again[@]}" &
# Its temporary file shows that it is waiting.
wait_for compgen -G 'saves/*.wavewright-part' >/dev/null
kill "$holder"
wait $!
fails cmp -s before/game.json saves/game.json
fails cmp -s before/waves.json saves/waves.json
[ "$(ls -A saves)" = "$(ls -A before)" ]
