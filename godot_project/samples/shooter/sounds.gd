## The game's sounds, each made from a few numbers when it is first played.

const RATE := 22050
const ATTACK_SECONDS := 0.003
## A note has faded to e to this power when it ends.
const DECAY := -5.0
const PEAK := 24000.0
const HEARD_METRES := 14.0

## Each note lasts `seconds` and slides to `bend` times its pitch in hertz. `hiss` is the share of
## noise, and `bright` how little that is muffled.
const STEP := {"notes": [90.0], "seconds": 0.1, "bend": 0.6, "hiss": 0.7, "bright": 0.2}
const SHOT := {"notes": [170.0], "seconds": 0.22, "bend": 0.25, "hiss": 0.65, "bright": 0.55}
const THUD := {"notes": [130.0], "seconds": 0.16, "bend": 0.4, "hiss": 0.3, "bright": 0.12}
const CLICK := {"notes": [900.0, 600.0], "seconds": 0.05, "bend": 0.8, "hiss": 0.8, "bright": 0.9}
const PING := {"notes": [1100.0], "seconds": 0.9, "bend": 0.96}
const ALARM := {"notes": [330.0, 470.0], "seconds": 0.13, "bend": 1.3}
const CHIME := {"notes": [659.0, 880.0, 1319.0], "seconds": 0.14}
const FANFARE := {"notes": [392.0, 523.0, 659.0, 784.0, 1047.0], "seconds": 0.22}
const DIRGE := {"notes": [294.0, 277.0, 220.0, 147.0], "seconds": 0.4, "bend": 0.97}

static var _streams := {}


static func play(recipe: Dictionary, at: Node3D) -> void:
	var player := AudioStreamPlayer3D.new()
	player.stream = stream(recipe)
	player.unit_size = HEARD_METRES
	player.finished.connect(player.queue_free)
	at.add_child(player)
	player.play()


static func stream(recipe: Dictionary) -> AudioStream:
	if not _streams.has(recipe):
		var wave := AudioStreamWAV.new()
		wave.format = AudioStreamWAV.FORMAT_16_BITS
		wave.mix_rate = RATE
		var samples := StreamPeerBuffer.new()
		for pitch: float in recipe["notes"]:
			_add_note(samples, pitch, recipe)
		wave.data = samples.data_array
		_streams[recipe] = wave
	return _streams[recipe]


static func _add_note(samples: StreamPeerBuffer, pitch: float, recipe: Dictionary) -> void:
	var seconds: float = recipe["seconds"]
	var bend: float = recipe.get("bend", 1.0)
	var hiss: float = recipe.get("hiss", 0.0)
	var bright: float = recipe.get("bright", 1.0)
	var random := RandomNumberGenerator.new()
	var phase := 0.0
	var noise := 0.0
	for index in int(seconds * RATE):
		var time := float(index) / RATE
		phase += TAU * pitch * pow(bend, time / seconds) / RATE
		noise = lerpf(noise, random.randf_range(-1.0, 1.0), bright)
		var level := minf(time / ATTACK_SECONDS, 1.0) * exp(DECAY * time / seconds)
		samples.put_16(int(lerpf(sin(phase), noise, hiss) * level * PEAK))
