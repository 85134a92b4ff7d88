extends CanvasLayer
## Everything here follows a signal. Those of the game are connected in shooter.tscn.

const IDLE_SLOT := Color(1, 1, 1, 0.4)
const MESSAGE_SECONDS := 1.5
const HURT_SECONDS := 0.4

@export var health: RustCharacterHealth
@export var equipment: RustCharacterEquipment

var _item: RustCharacterItem
var _message_fade: Tween

@onready var _relics: Label = %Relics
@onready var _goal: Label = %Goal
@onready var _health: ProgressBar = %Health
@onready var _slots: Container = %Slots
@onready var _title: Label = %Item
@onready var _ammo: Label = %Ammo
@onready var _cast: ProgressBar = %Cast
@onready var _cast_label: Label = %CastLabel
@onready var _message: Label = %Message
@onready var _ending: Control = %Ending
@onready var _verdict: Label = %Verdict
@onready var _hurt: Control = %Hurt


func _ready() -> void:
	_on_health_changed(health.health, health.max_health)
	health.health_changed.connect(_on_health_changed)
	health.damaged.connect(_on_damaged)
	equipment.item_changed.connect(_on_item_changed)
	equipment.ammo_changed.connect(_on_ammo_changed)
	equipment.cast_started.connect(_on_cast_started)
	equipment.cast_progressed.connect(_cast.set_value)
	equipment.cast_ended.connect(_cast.hide.unbind(2))


func _on_relics_changed(collected: int, total: int) -> void:
	_relics.text = "RELICS  %d / %d" % [collected, total]
	_goal.text = "Scan (2) near the plinths" if collected < total else "The far gate is open"
	_ending.hide()


func _on_ended(won: bool) -> void:
	_verdict.text = "YOU ESCAPED" if won else "YOU FELL"
	_ending.show()


func _on_told(message: String) -> void:
	_message.text = message
	_message.modulate.a = 1.0
	if _message_fade:
		_message_fade.kill()
	_message_fade = create_tween()
	_message_fade.tween_property(_message, "modulate:a", 0.0, MESSAGE_SECONDS)


func _on_health_changed(now: float, most: float) -> void:
	_health.max_value = most
	_health.value = now


func _on_damaged(_amount: float, _source: Node) -> void:
	create_tween().tween_property(_hurt, "modulate:a", 0.0, HURT_SECONDS).from(1.0)


func _on_item_changed(item: RustCharacterItem) -> void:
	_item = item
	_title.text = item.title if item else ""
	var items := equipment.get_items()
	for slot in _slots.get_child_count():
		var panel: Control = _slots.get_child(slot)
		panel.modulate = Color.WHITE if slot == items.find(item) else IDLE_SLOT


func _on_ammo_changed(ammo: int, spare: int) -> void:
	if _item == null or _item.magazine_size == 0:
		_ammo.text = ""
	else:
		_ammo.text = "%d / %d" % [ammo, spare] if _item.reload_time > 0.0 else str(ammo)


func _on_cast_started(label: String, _duration: float) -> void:
	_cast_label.text = label
	_cast.value = 0.0
	_cast.show()
