extends RefCounted
## Carries one client's UDP packets to the server and back on 127.0.0.1, late and with some lost.

enum { UP, DOWN }

const LOOPBACK := "127.0.0.1"
## Each way, so a round trip of 100 ms.
const DELAY_TICKS := 3
## Of IPv4 and UDP.
const HEADER_BYTES := 28
const BUFFER_BYTES := 1 << 20

var loss := 0.05
## By direction, lost packets included.
var bytes: Array[int] = [0, 0]
var dropped := 0

## By direction: the socket that a packet arrives at.
var _sockets: Array[PacketPeerUDP] = [PacketPeerUDP.new(), PacketPeerUDP.new()]
var _in_flight: Array[Dictionary] = []
var _random := RandomNumberGenerator.new()


func _init(server_port: int, random_seed: int) -> void:
	_random.seed = random_seed
	for socket in _sockets:
		socket.bind(0, LOOPBACK, BUFFER_BYTES)
	_sockets[DOWN].set_dest_address(LOOPBACK, server_port)


func port() -> int:
	return _sockets[UP].get_local_port()


func carry(tick: int) -> void:
	for way: int in [UP, DOWN]:
		while _sockets[way].get_available_packet_count() > 0:
			var packet := _sockets[way].get_packet()
			if way == UP:
				_sockets[UP].set_dest_address(LOOPBACK, _sockets[UP].get_packet_port())
			bytes[way] += packet.size() + HEADER_BYTES
			if _random.randf() < loss:
				dropped += 1
			else:
				_in_flight.append({due = tick + DELAY_TICKS, exit = 1 - way, packet = packet})
	while _in_flight and _in_flight[0].due <= tick + 1:
		var flight: Dictionary = _in_flight.pop_front()
		_sockets[flight.exit].put_packet(flight.packet)
