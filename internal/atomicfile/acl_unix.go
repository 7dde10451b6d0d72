//go:build unix

package atomicfile

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// aclAttribute is the extended attribute in which Linux shows a file's ACL: a
// version, and then the entries in the order of their tags.
const (
	aclAttribute = "system.posix_acl_access"
	aclVersion   = 2
)

// The tags say whom an entry is for. Only named users and groups have an id.
const (
	tagOwningUser  = 0x01
	tagNamedUser   = 0x02
	tagOwningGroup = 0x04
	tagNamedGroup  = 0x08
	tagOthers      = 0x20

	noID = math.MaxUint32
)

type aclEntry struct {
	tag, rights uint16
	id          uint32
}

type accessList []aclEntry

func parseACL(data []byte) accessList {
	const headerSize, entrySize = 4, 8
	var list accessList
	for at := headerSize; at+entrySize <= len(data); at += entrySize {
		list = append(list, aclEntry{
			tag:    binary.LittleEndian.Uint16(data[at:]),
			rights: binary.LittleEndian.Uint16(data[at+2:]),
			id:     binary.LittleEndian.Uint32(data[at+4:]),
		})
	}
	return list
}

func (list accessList) bytes() []byte {
	data := binary.LittleEndian.AppendUint32(nil, aclVersion)
	for _, entry := range list {
		data = binary.LittleEndian.AppendUint16(data, entry.tag)
		data = binary.LittleEndian.AppendUint16(data, entry.rights)
		data = binary.LittleEndian.AppendUint32(data, entry.id)
	}
	return data
}

// handedOver returns the list for a file that has had to change its owner. The old
// user and group keep their rights by name, and the new group gains none.
func (list accessList) handedOver(was, now owner) accessList {
	if now.user != was.user {
		list = list.with(aclEntry{tagNamedUser, list.rights(tagOwningUser, noID), was.user})
	}
	if now.group != was.group {
		oldGroupRights := list.rights(tagOwningGroup, noID) | list.rights(tagNamedGroup, was.group)
		list = list.with(aclEntry{tagOwningGroup, list.rightsOfEveryone(), noID})
		list = list.with(aclEntry{tagNamedGroup, oldGroupRights, was.group})
	}
	return list
}

// rightsOfEveryone returns the rights that a user has whichever groups they are in.
func (list accessList) rightsOfEveryone() uint16 {
	rights := list.rights(tagOthers, noID)
	for _, entry := range list {
		if entry.tag == tagOwningGroup || entry.tag == tagNamedGroup {
			rights &= entry.rights
		}
	}
	return rights
}

// rights returns none if the list has no such entry.
func (list accessList) rights(tag uint16, id uint32) uint16 {
	for _, entry := range list {
		if entry.tag == tag && entry.id == id {
			return entry.rights
		}
	}
	return 0
}

// with returns a copy of the list in which entry is added or replaced.
func (list accessList) with(entry aclEntry) accessList {
	list = slices.DeleteFunc(slices.Clone(list), func(old aclEntry) bool { return compareEntries(old, entry) == 0 })
	list = append(list, entry)
	slices.SortFunc(list, compareEntries)
	return list
}

func compareEntries(a, b aclEntry) int {
	return cmp.Or(cmp.Compare(a.tag, b.tag), cmp.Compare(a.id, b.id))
}
