package main

import (
	"bytes"
	"compress/gzip"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/json"
	"io"
	"strconv"
)

type order struct {
	ID       string    `json:"id"`
	Customer string    `json:"customer"`
	Items    []product `json:"items"`
}

var compressor, _ = gzip.NewWriterLevel(io.Discard, gzip.BestSpeed)

func (s *server) loadOrders(tenant string, count int) []order {
	orders := make([]order, count)
	for i := range orders {
		orders[i] = order{"order-" + strconv.Itoa(i), tenant, s.catalog[i*4 : i*4+4]}
	}
	return orders
}

func encodeOrders(orders []order) []byte {
	body, err := json.Marshal(orders)
	check(err)
	return body
}

func compress(body []byte) {
	compressor.Reset(io.Discard)
	_, err := io.Copy(compressor, bytes.NewReader(body))
	check(err)
	check(compressor.Close())
}

func (s *server) listOrders(r request) {
	body := encodeOrders(s.loadOrders(r.tenant, r.size))
	compress(body[:len(body)/3])
}

func decodeCart(body []byte) (cart []order) {
	check(json.Unmarshal(body, &cart))
	return cart
}

func sign(body []byte) []byte {
	mac := hmac.New(sha256.New, []byte("receipts"))
	mac.Write(body)
	return mac.Sum(body)
}

// remember keeps the latest entries, so that the heap profile has memory in use.
func remember(list [][]byte, entry []byte) [][]byte {
	return append(list[max(0, len(list)-300):], entry)
}

func (s *server) checkout(r request) {
	body := encodeOrders(s.loadOrders(r.tenant, r.size/4))
	for _, o := range decodeCart(body) {
		for i := range o.Items {
			o.Items[i].Price -= discount(o.Items[i].Price)
		}
	}
	s.receipts = remember(s.receipts, sign(body))
}

func hashPassword(password string) [64]byte {
	sum := sha512.Sum512([]byte(password))
	for range 2500 {
		sum = sha512.Sum512(sum[:])
	}
	return sum
}

func (s *server) login(r request) {
	sum := hashPassword(r.tenant)
	s.sessions = remember(s.sessions, bytes.Repeat(sum[:], 128))
}
