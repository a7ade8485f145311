class_name JudgeLink
extends RefCounted
## The socket over which a Godot 4 game judges Wavewright's levels. From a script that is run headless:
##
##     var link := JudgeLink.new()
##     if link.open():
##         var level = link.receive()
##         var request = link.receive()
##         while request != null:
##             link.send({"id": request["id"], "waves": play_level(level, request)})
##             request = link.receive()

const NEWLINE := 10

var _peer := StreamPeerTCP.new()
var _unread := PackedByteArray()


## False if Wavewright did not start this game with --game-socket.
func open() -> bool:
	var port := OS.get_environment("WAVEWRIGHT_PORT")
	if port.is_empty() or _peer.connect_to_host("127.0.0.1", port.to_int()) != OK:
		return false
	while _status() == StreamPeerTCP.STATUS_CONNECTING:
		OS.delay_msec(1)
	if _status() != StreamPeerTCP.STATUS_CONNECTED:
		return false
	_peer.set_no_delay(true)
	return _peer.put_data((OS.get_environment("WAVEWRIGHT_TOKEN") + "\n").to_utf8_buffer()) == OK


## Waits for the next line, and returns it parsed. Null once Wavewright has hung up.
func receive():
	while _unread.find(NEWLINE) < 0:
		if _status() != StreamPeerTCP.STATUS_CONNECTED:
			return null
		var waiting := _peer.get_available_bytes()
		if waiting > 0:
			_unread.append_array(_peer.get_data(waiting)[1])
		else:
			OS.delay_msec(1)
	var end := _unread.find(NEWLINE)
	var line := _unread.slice(0, end).get_string_from_utf8()
	_unread = _unread.slice(end + 1)
	return JSON.parse_string(line)


func send(answer: Dictionary) -> void:
	_peer.put_data((JSON.stringify(answer) + "\n").to_utf8_buffer())


func _status() -> int:
	_peer.poll()
	return _peer.get_status()
