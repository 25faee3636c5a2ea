# Elasticsearch, Kibana and legalretrieve on one machine. See docs/installing.md#docker.
name: legalretrieve

x-hardened: &hardened
  security_opt: ["no-new-privileges:true"]

x-setup: &setup
  <<: *hardened
  image: python:3.12-slim

x-legalretrieve: &legalretrieve
  <<: *hardened
  cap_drop: [ALL]
  init: true
  restart: unless-stopped
  stop_grace_period: 40s
  depends_on:
    accounts: {condition: service_completed_successfully}
  entrypoint: [sh, -c, 'LEGALRETRIEVE_API_KEY=$$(cat /api-key/key) exec legalretrieve "$$@"', sh]
  environment:
    LEGALRETRIEVE_TOKEN: ${LEGALRETRIEVE_TOKEN:?set it in .env}
    LEGALRETRIEVE_INDEX: https://elasticsearch:9200/legalretrieve
    LEGALRETRIEVE_CA_CERT: /ca/ca.crt
  volumes:
    - ca:/ca:ro
    - api-key:/api-key:ro

services:
  certificates:
    <<: *setup
    network_mode: none
    command: [sh, /deploy/certificates.sh, /ca, /tls, "1000"]
    volumes:
      - ./deploy:/deploy:ro
      - ca:/ca
      - elasticsearch-tls:/tls

  elasticsearch:
    <<: *hardened
    image: elasticsearch:${STACK_VERSION:-9.5.6}
    restart: unless-stopped
    depends_on:
      certificates: {condition: service_completed_successfully}
    mem_limit: ${ELASTICSEARCH_MEMORY:-2g}
    ports: ["127.0.0.1:${ELASTICSEARCH_PORT:-9200}:9200"]
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set it in .env}
      discovery.type: single-node
      # The port for other nodes has no TLS, so it stays inside the container.
      transport.host: 127.0.0.1
      xpack.license.self_generated.type: ${ELASTIC_LICENSE:-basic}
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "true"
      xpack.security.http.ssl.certificate: tls/node.crt
      xpack.security.http.ssl.key: tls/node.key
    volumes:
      - ca:/usr/share/elasticsearch/config/ca:ro
      - elasticsearch-tls:/usr/share/elasticsearch/config/tls:ro
      - elasticsearch-data:/usr/share/elasticsearch/data
    healthcheck:
      test:
        - CMD-SHELL
        - >-
          curl --fail --silent --cacert config/ca/ca.crt --user "elastic:$$ELASTIC_PASSWORD"
          "https://localhost:9200/_cluster/health?wait_for_status=yellow&timeout=5s"
      interval: 10s
      timeout: 10s
      start_period: 180s

  accounts:
    <<: *setup
    depends_on:
      elasticsearch: {condition: service_healthy}
    command: [python, /deploy/accounts.py, "https://elasticsearch:9200", /ca/ca.crt, /api-key/key, "10001"]
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set it in .env}
      KIBANA_PASSWORD: ${KIBANA_PASSWORD:?set it in .env}
    volumes:
      - ./deploy:/deploy:ro
      - ca:/ca:ro
      - api-key:/api-key

  kibana:
    <<: *hardened
    image: kibana:${STACK_VERSION:-9.5.6}
    restart: unless-stopped
    depends_on:
      accounts: {condition: service_completed_successfully}
    mem_limit: 2g
    ports: ["127.0.0.1:${KIBANA_PORT:-5601}:5601"]
    environment:
      ELASTICSEARCH_HOSTS: https://elasticsearch:9200
      ELASTICSEARCH_USERNAME: kibana_system
      ELASTICSEARCH_PASSWORD: ${KIBANA_PASSWORD:?set it in .env}
      ELASTICSEARCH_SSL_CERTIFICATEAUTHORITIES: config/ca/ca.crt
      XPACK_ENCRYPTEDSAVEDOBJECTS_ENCRYPTIONKEY: ${KIBANA_ENCRYPTION_KEY:?set it in .env}
      # Without these, each restart logs users out and loses the reports that are waiting.
      XPACK_SECURITY_ENCRYPTIONKEY: ${KIBANA_ENCRYPTION_KEY:?set it in .env}
      XPACK_REPORTING_ENCRYPTIONKEY: ${KIBANA_ENCRYPTION_KEY:?set it in .env}
      TELEMETRY_OPTIN: "false"
    volumes:
      - ca:/usr/share/kibana/config/ca:ro
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://localhost:5601/api/status"]
      interval: 10s
      timeout: 10s
      start_period: 180s

  dashboard:
    <<: *hardened
    image: kibana:${STACK_VERSION:-9.5.6}
    depends_on:
      kibana: {condition: service_healthy}
    # What is there already is not overwritten, so users' changes survive a restart.
    command:
      - sh
      - -c
      - >-
        curl --fail --silent --show-error --user "elastic:$$ELASTIC_PASSWORD" --header "kbn-xsrf: true"
        --form file=@kibana.ndjson "$$KIBANA_URL/api/saved_objects/_import"
    working_dir: /deploy
    environment:
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set it in .env}
      KIBANA_URL: http://kibana:5601
    volumes:
      - ./deploy:/deploy:ro

  legalretrieve:
    <<: *legalretrieve
    build: .
    command: [serve, --host, 0.0.0.0, --create]
    ports: ["127.0.0.1:${LEGALRETRIEVE_PORT:-8000}:8000"]

  legalretrieve-gpu:
    <<: *legalretrieve
    profiles: [gpu]
    build:
      context: .
      args: {TORCH_BACKEND: cu130}
    command: [serve, --host, 0.0.0.0, --create, --device, cuda]
    ports: ["127.0.0.1:${LEGALRETRIEVE_GPU_PORT:-8001}:8000"]
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

volumes:
  api-key:
  ca:
  elasticsearch-data:
  elasticsearch-tls:
