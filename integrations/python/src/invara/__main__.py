from honestcode._scripts import invara

if __name__ == "__main__":
    invara()
