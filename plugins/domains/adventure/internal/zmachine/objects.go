package zmachine

// An object's links, in the order of its entry.
const (
	parent = iota
	sibling
	child
)

// maxProperties bounds a walk through a property list, which may be garbage.
const maxProperties = 64

// entry returns the address of an object's entry. It is 0 for object 0 and for
// numbers that no object can have: those have nothing, and ignore changes.
func (m *Machine) entry(object uint16) uint16 {
	s := m.story
	addr := s.objects + 63*2 + (int(object)-1)*14
	if s.version == 3 {
		addr = s.objects + 31*2 + (int(object)-1)*9
	}
	if object == 0 || addr >= s.static {
		return 0
	}
	return uint16(addr)
}

func (m *Machine) relative(object, link uint16) uint16 {
	switch e := m.entry(object); {
	case e == 0:
		return 0
	case m.story.version == 3:
		return uint16(m.mem[e+4+link])
	default:
		return m.word(e + 6 + 2*link)
	}
}

func (m *Machine) setRelative(object, link, to uint16) {
	switch e := m.entry(object); {
	case e == 0:
	case m.story.version == 3:
		m.storeByte(e+4+link, byte(to))
	default:
		m.storeWord(e+6+2*link, to)
	}
}

func (m *Machine) removeObject(object uint16) {
	holder := m.relative(object, parent)
	if holder == 0 {
		return
	}
	before, link := holder, uint16(child)
	for before != 0 && m.relative(before, link) != object {
		m.spend(1)
		before, link = m.relative(before, link), sibling
	}
	m.setRelative(before, link, m.relative(object, sibling))
	m.setRelative(object, parent, 0)
	m.setRelative(object, sibling, 0)
}

func (m *Machine) insertObject(object, holder uint16) {
	if m.entry(object) == 0 || m.entry(holder) == 0 {
		return
	}
	m.removeObject(object)
	m.setRelative(object, parent, holder)
	m.setRelative(object, sibling, m.relative(holder, child))
	m.setRelative(holder, child, object)
}

func (m *Machine) hasAttribute(object, attribute uint16) bool {
	e := m.entry(object)
	return e != 0 && m.mem[e+attribute/8]&(0x80>>(attribute%8)) != 0
}

// setAttribute ignores an attribute that doesn't exist, which would otherwise
// land on the object's links.
func (m *Machine) setAttribute(object, attribute uint16, on bool) {
	e := m.entry(object)
	if e == 0 || attribute >= 48 || m.story.version == 3 && attribute >= 32 {
		return
	}
	addr, bit := e+attribute/8, byte(0x80)>>(attribute%8)
	if on {
		m.storeByte(addr, m.mem[addr]|bit)
	} else {
		m.storeByte(addr, m.mem[addr]&^bit)
	}
}

// propertyTable returns the address of an object's name and properties, or 0.
func (m *Machine) propertyTable(object uint16) uint16 {
	switch e := m.entry(object); {
	case e == 0:
		return 0
	case m.story.version == 3:
		return m.word(e + 7)
	default:
		return m.word(e + 12)
	}
}

// objectName returns ZSCII that is good until text is next decoded.
func (m *Machine) objectName(object uint16) []byte {
	table := m.propertyTable(object)
	if table == 0 || m.mem[table] == 0 {
		return nil
	}
	return m.decodeText(int(table) + 1)
}

// propertyAt reads the property whose header is at addr. Number 0 ends a list.
func (m *Machine) propertyAt(addr uint16) (number, data, size uint16) {
	b := uint16(m.mem[addr])
	switch {
	case m.story.version == 3:
		return b & 31, addr + 1, b>>5 + 1
	case b&0x80 == 0:
		return b & 63, addr + 1, b>>6 + 1
	default:
		return b & 63, addr + 2, uint16(m.mem[addr+1]-1)&63 + 1
	}
}

func (m *Machine) firstProperty(table uint16) uint16 { return table + 1 + 2*uint16(m.mem[table]) }

// propertyAddr returns the address of a property's data, or 0.
func (m *Machine) propertyAddr(object, property uint16) uint16 {
	table := m.propertyTable(object)
	if table == 0 || property == 0 {
		return 0
	}
	addr := m.firstProperty(table)
	for range maxProperties {
		number, data, size := m.propertyAt(addr)
		if number == property {
			return data
		}
		if number < property {
			break
		}
		addr = data + size
	}
	return 0
}

func (m *Machine) propertyLen(data uint16) uint16 {
	b := uint16(m.mem[data-1])
	switch {
	case data == 0:
		return 0
	case m.story.version == 3:
		return b>>5 + 1
	case b&0x80 == 0:
		return b>>6 + 1
	default:
		return (b-1)&63 + 1
	}
}

func (m *Machine) property(object, property uint16) uint16 {
	switch data := m.propertyAddr(object, property); {
	case object == 0:
		return 0
	case data == 0:
		return m.word(uint16(m.story.objects) + 2*(property-1))
	case m.propertyLen(data) == 1:
		return uint16(m.mem[data])
	default:
		return m.word(data)
	}
}

func (m *Machine) putProperty(object, property, w uint16) {
	switch data := m.propertyAddr(object, property); {
	case m.entry(object) == 0:
	case data == 0:
		panic(faultf("it wrote property %d, which object %d lacks", property, object))
	case m.propertyLen(data) == 1:
		m.storeByte(data, byte(w))
	default:
		m.storeWord(data, w)
	}
}

// nextProperty returns the number after property, or the first if that is 0.
func (m *Machine) nextProperty(object, property uint16) uint16 {
	table := m.propertyTable(object)
	if table == 0 {
		return 0
	}
	addr := m.firstProperty(table)
	if property != 0 {
		data := m.propertyAddr(object, property)
		if data == 0 {
			panic(faultf("it asked what follows property %d, which object %d lacks", property, object))
		}
		addr = data + m.propertyLen(data)
	}
	number, _, _ := m.propertyAt(addr)
	return number
}
