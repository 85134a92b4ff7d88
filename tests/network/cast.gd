extends RefCounted
## Three Godot processes that tick in step, so that a busy machine changes nothing but the wait.
## Each quits by itself when its line to this one closes.

const Line := preload("line.gd")
const Relay := preload("relay.gd")
const SIZE := 3
const TICK_USEC := 16_667
const PATIENCE_TICKS := 900

var relays: Array[Relay] = []
## What each peer saw in the last tick.
var reports: Array[Dictionary] = []
## Whether a peer has gone.
var is_broken := false

var _lines: Array[Line] = []
var _processes: Array[int] = []
var _orders: Array[Array] = []
var _tick := 0


func _init() -> void:
	var listener := TCPServer.new()
	listener.listen(0, Relay.LOOPBACK)
	var arguments := ["--headless", "--no-header", "--fixed-fps", "60"]
	arguments += ["--path", ProjectSettings.globalize_path("res://"), "res://network/peer.tscn"]
	arguments += ["--", str(listener.get_local_port())]
	for peer in SIZE:
		_processes.append(OS.create_process(OS.get_executable_path(), arguments))
	for peer in SIZE:
		is_broken = is_broken or not Line.block_until(listener.is_connection_available)
		if not is_broken:
			_lines.append(Line.new(listener.take_connection()))
		_orders.append([])
		reports.append({port = 0, players = {}, corrections = []})
	_hear()


## Has a peer call one of its methods before the next tick.
func order(peer: int, ...call_with: Array) -> void:
	_orders[peer].append(call_with)


func run(ticks := 1) -> void:
	for tick in ticks:
		if is_broken:
			return
		var start := Time.get_ticks_usec()
		for peer in SIZE:
			_lines[peer].send(_orders[peer])
			_orders[peer].clear()
		_hear()
		_tick += 1
		for relay in relays:
			relay.carry(_tick)
		# ENet resends by the clock, so a tick must not be shorter than in a game.
		OS.delay_usec(maxi(0, start + TICK_USEC - Time.get_ticks_usec()))


func run_until(condition: Callable) -> bool:
	for tick in PATIENCE_TICKS:
		if is_broken or condition.call():
			return not is_broken
		run()
	return false


## Returns whether all of them quit cleanly when asked.
func stop() -> bool:
	_lines.clear()
	var is_clean := true
	for process in _processes:
		if Line.block_until(func() -> bool: return not OS.is_process_running(process)):
			is_clean = is_clean and OS.get_process_exit_code(process) == 0
		else:
			OS.kill(process)
			is_clean = false
	return is_clean


func _hear() -> void:
	for peer in _lines.size():
		var report: Variant = _lines[peer].receive()
		if report == null:
			is_broken = true
		else:
			reports[peer] = report
