extends RefCounted
## One end of the connection by which the director keeps a peer in step.

const PATIENCE_MSEC := 60_000
const NAP_USEC := 200

var _stream: StreamPeerTCP


func _init(stream: StreamPeerTCP) -> void:
	_stream = stream


## Waits for `condition`, but not for ever.
static func block_until(condition: Callable) -> bool:
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			return false
		OS.delay_usec(NAP_USEC)
	return true


func send(message: Variant) -> void:
	block_until(func() -> bool: return _status() != StreamPeerTCP.STATUS_CONNECTING)
	if _is_open():
		_stream.set_no_delay(true)
		_stream.put_var(message)


## Null if the other end has gone.
func receive() -> Variant:
	var has_news := func() -> bool: return not _is_open() or _stream.get_available_bytes() > 0
	return _stream.get_var() if block_until(has_news) and _is_open() else null


func _is_open() -> bool:
	return _status() == StreamPeerTCP.STATUS_CONNECTED


func _status() -> int:
	_stream.poll()
	return _stream.get_status()
