# Part of check-windows: the same input and seed give the same output on both systems.

# same_as_on_linux ARGUMENT...: the files that it writes, and what it prints.
same_as_on_linux() {
    echo "The same bytes as on Linux: $*"
    mkdir "$SCRATCH/linux" windows
    cp -r examples "$SCRATCH/linux"
    cp -r examples windows
    (cd "$SCRATCH/linux" && exits 0 "$on_linux" "$@" && rm err.txt)
    (cd windows && exits 0 wine ../wavewright.exe "$@" && rm err.txt)
    diff -rq "$SCRATCH/linux" windows
    rm -r "$SCRATCH/linux" windows
}

same_as_on_linux generate preset:classic --export waves.json --out project.json
same_as_on_linux generate preset:outpost --export waves.json --out project.json --json
for preset in hive frontier labyrinth garrison; do
    same_as_on_linux simulate "preset:$preset" --json
done
same_as_on_linux map preset:outpost --level outpost --size 24x16 --road 40..60 --out project.json
same_as_on_linux map preset:labyrinth --level labyrinth --size 16x12 --maze --out project.json
same_as_on_linux wfc preset:building --size 6x6x4 --out house.gltf
same_as_on_linux flock --runs 1 --json
same_as_on_linux export preset:classic --level three --out map.tmx
same_as_on_linux import preset:blank --enemies examples/sheets/enemies.csv --towers examples/sheets/towers.csv \
    --map examples/sheets/forest.tmx --out project.json
mkdir examples/runs
for row in 2 3 4 5 6; do
    builds="{\"tower\": \"power\", \"at\": [3, $row], \"wave\": 1}, {\"tower\": \"rapid\", \"at\": [5, $row], \"wave\": 1}"
    echo "{\"format\": \"wavewright-run\", \"version\": 1, \"level\": \"three\", \"builds\": [$builds], \"leaks\": [$row]}" \
        >"examples/runs/$row.json"
done
same_as_on_linux calibrate preset:classic examples/runs --out project.json --json
