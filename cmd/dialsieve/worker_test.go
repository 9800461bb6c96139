package main

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/scram"

	"github.com/dialsieve/dialsieve/internal/kafkatest"
)

const (
	messagesTopic, recordsTopic = "dialsieve.messages", "dialsieve.records"
	verdictsTopic, deadTopic    = "dialsieve.verdicts", "dialsieve.dead-letters"
	kafkaUser, kafkaPassword    = "worker", "pass word 1"
)

// secrets are files for a broker on loopback and its clients. One certificate is the authority and serves both sides.
type secrets struct {
	certificate, key, password string
	tls                        *tls.Config
}

func newSecrets(t testing.TB) secrets {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "test"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, IsCA: true, BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	require.NoError(t, err)
	encodedKey, err := x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	dir := t.TempDir()
	write := func(name string, content []byte) string {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), content, 0o600))
		return filepath.Join(dir, name)
	}
	parsed, err := x509.ParseCertificate(certificate)
	require.NoError(t, err)
	trusted := x509.NewCertPool()
	trusted.AddCert(parsed)
	return secrets{
		write("cert.pem", pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})),
		write("key.pem", pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encodedKey})),
		write("password", []byte("\ufeff"+kafkaPassword+"\r\n")),
		&tls.Config{RootCAs: trusted, ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert, Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}},
	}
}

// checkSecuredStart needs a broker that demands a client certificate and SCRAM, and has the usual topics.
func checkSecuredStart(t *testing.T, address string, s secrets) {
	closed, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, closed.Close())
	t.Setenv(userVariable, kafkaUser)
	t.Setenv(passwordVariable, "a wrong secret")
	at, trusting := []string{"worker", "--brokers", address}, []string{"--tls-ca", s.certificate, "--tls-cert", s.certificate, "--tls-key", s.key}
	right := slices.Concat(at, trusting, []string{"--sasl", "SCRAM-SHA-512", "--password-file", s.password})
	for want, args := range map[string][]string{
		"connection refused":                  {"worker", "--brokers", closed.Addr().String()},
		"cannot connect to Kafka.*TLS":        at,
		"unknown authority":                   slices.Concat(at, []string{"--sasl", "plain"}),
		"is SASL missing":                     slices.Concat(at, trusting),
		"invalid credentials|wrong SASL user": slices.Concat(at, trusting, []string{"--sasl", "scram-sha-512"}),
		`the topic "nowhere" does not exist`:  slices.Concat(right, []string{"--verdicts", "nowhere"}),
		"must all be different":               slices.Concat(right, []string{"--messages", verdictsTopic}),
		"INVALID_SESSION_TIMEOUT":             slices.Concat(right, []string{"--timeout", "2s"}),
	} {
		began := time.Now()
		status, _, stderr := command(t, "", args...)
		t.Logf("after %v: %s", time.Since(began).Round(time.Millisecond), stderr)
		assert.Equal(t, 2, status, want)
		assert.Regexp(t, want, stderr)
		assert.NotRegexp(t, "wrong secret|"+kafkaPassword, stderr)
	}

	connection := []kgo.Opt{kgo.SeedBrokers(address), kgo.DialTLSConfig(s.tls), kgo.SASL(scram.Auth{User: kafkaUser, Pass: kafkaPassword}.AsSha512Mechanism())}
	message := kafkatest.JSON(t, messagesTopic, "key", map[string]string{"text": scam})
	require.NoError(t, kafkatest.Client(t, connection...).ProduceSync(t.Context(), message).FirstErr())
	ctx, stop := context.WithCancel(t.Context())
	status := make(chan int, 1)
	go func() { status <- run(ctx, append(right, "--max-action", "review"), nil, io.Discard, io.Discard) }()
	v := kafkatest.Parse(t, kafkatest.NewReader(t, connection, verdictsTopic).Count(1)[0])
	assert.Equal(t, "key fraud review", v.Key+" "+string(v.Label)+" "+string(v.Action))
	stop()
	assert.Zero(t, <-status)
}

func TestAWorkerStartsWithTheRightSecretsOrSaysWhyNot(t *testing.T) {
	s := newSecrets(t)
	cluster, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.TLS(s.tls), kfake.EnableSASL(), kfake.Superuser("SCRAM-SHA-512", kafkaUser, kafkaPassword),
		kfake.SeedTopics(1, messagesTopic, "dialsieve.transcripts", recordsTopic, verdictsTopic, deadTopic))
	require.NoError(t, err)
	defer cluster.Close()
	checkSecuredStart(t, cluster.ListenAddrs()[0], s)
}

func TestAWorkerGivesUpOnAnAddressThatNeverAnswers(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits five seconds")
	}
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer silent.Close()
	status, _, stderr := command(t, "", "worker", "--brokers", silent.Addr().String())
	assert.Equal(t, 2, status)
	assert.Contains(t, stderr, "no answer in 5s")
}

func TestMonitoringIsOnLoopbackUnlessAHostIsNamed(t *testing.T) {
	for given, want := range map[string]string{"9464": "127.0.0.1:9464", ":9464": "127.0.0.1:9464", "0.0.0.0:9464": "0.0.0.0:9464", "[::]:9464": "[::]:9464"} {
		assert.Equal(t, want, onLoopback(given))
	}
}
