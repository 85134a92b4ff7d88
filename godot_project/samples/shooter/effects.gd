extends Node
## Gives its parent, a character, the sounds and sparks that go with the kit's signals.

const Rifle := preload("res://addons/rust_character/kit/rifle.gd")
const Sounds := preload("sounds.gd")
const SPARKS := preload("props/sparks.tscn")

@onready var _character: Node3D = get_parent()


func _ready() -> void:
	var equipment: RustCharacterEquipment = $"../Equipment"
	($"../Footsteps" as RustCharacterFootsteps).stream = Sounds.stream(Sounds.STEP)
	RustCharacterHealth.of(_character).damaged.connect(_play.bind(Sounds.THUD).unbind(2))
	equipment.cast_started.connect(_play.bind(Sounds.CLICK).unbind(2))
	for item in equipment.get_items():
		if item is Rifle:
			(item as Rifle).shot.connect(_on_shot)
	equipment.item_used.connect(_on_item_used)


func _play(recipe: Dictionary) -> void:
	Sounds.play(recipe, _character)


func _on_item_used(item: RustCharacterItem) -> void:
	if item.cast_time > 0.0:
		_play(Sounds.PING)


func _on_shot(end: Vector3, collider: Object) -> void:
	_play(Sounds.SHOT)
	if collider:
		var sparks: CPUParticles3D = SPARKS.instantiate()
		sparks.position = end
		sparks.finished.connect(sparks.queue_free)
		add_child(sparks)
		sparks.emitting = true
