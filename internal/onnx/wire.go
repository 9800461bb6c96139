// Package onnx writes ONNX graphs, and reads as much of one as it takes to feed it.
package onnx

import (
	"maps"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers from onnx.proto, named by message and field.
const (
	modelIRVersion, modelProducer, modelGraph, modelOpset, modelMetadata = 1, 2, 7, 8, 14
	opsetVersion                                                         = 2
	entryKey, entryValue                                                 = 1, 2
	graphNode, graphName, graphInitializer, graphInput, graphOutput      = 1, 2, 5, 11, 12
	nodeInput, nodeOutput, nodeKind, nodeAttribute                       = 1, 2, 4, 5
	attributeName, attributeFloat, attributeInt, attributeString         = 1, 2, 3, 4
	attributeInts, attributeType                                         = 8, 20
	tensorDims, tensorType, tensorName, tensorData, tensorExternal       = 1, 2, 8, 9, 13
	valueName, valueType                                                 = 1, 2
	typeTensor, typeElement, typeShape                                   = 1, 1, 2
	shapeDim, dimSize, dimName                                           = 1, 1, 2
)

// message is an encoded protocol buffer.
type message []byte

func (m message) withInt(number protowire.Number, value int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, number, protowire.VarintType), uint64(value))
}

func (m message) with(number protowire.Number, value []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, number, protowire.BytesType), value)
}

func (m message) withText(number protowire.Number, value string) message {
	return m.with(number, []byte(value))
}

// field is one decoded field. whole is its encoding, and body a nested message or a string.
type field struct {
	number      protowire.Number
	whole, body message
	value       int
}

// fields stops at the first damage, and ok tells whether there was none.
func (m message) fields() (all []field, ok bool) {
	for len(m) > 0 {
		number, kind, size := protowire.ConsumeField(m)
		if size < 0 {
			return all, false
		}
		f := field{number: number, whole: m[:size]}
		switch _, _, tag := protowire.ConsumeTag(m); kind {
		case protowire.BytesType:
			f.body, _ = protowire.ConsumeBytes(m[tag:])
		case protowire.VarintType:
			value, _ := protowire.ConsumeVarint(m[tag:])
			f.value = int(value)
		}
		all, m = append(all, f), m[size:]
	}
	return all, true
}

func (m message) all(number protowire.Number) []field {
	all, _ := m.fields()
	return slices.DeleteFunc(all, func(f field) bool { return f.number != number })
}

// first returns the zero field if there is none.
func (m message) first(number protowire.Number) field {
	return append(m.all(number), field{})[0]
}

func (m message) text(number protowire.Number) string { return string(m.first(number).body) }

// WithMetadata returns a copy of an ONNX file with entries added, in place of any with their keys.
func WithMetadata(file []byte, entries map[string]string) []byte {
	var out message
	fields, _ := message(file).fields()
	for _, f := range fields {
		if f.number == modelMetadata {
			if _, replaced := entries[f.body.text(entryKey)]; replaced {
				continue
			}
		}
		out = append(out, f.whole...)
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		out = out.with(modelMetadata, message{}.withText(entryKey, key).withText(entryValue, entries[key]))
	}
	return out
}

// Metadata returns an ONNX file's entries.
func Metadata(file []byte) map[string]string {
	entries := map[string]string{}
	for _, entry := range message(file).all(modelMetadata) {
		entries[entry.body.text(entryKey)] = entry.body.text(entryValue)
	}
	return entries
}
